"""Running talk, from speech, subtitles or captions. Each food ends as an item, as in a list."""
