"""The hand-set numbers of subtitles and listening. A change needs the networks to run again."""

from dataclasses import dataclass


@dataclass
class Settings:
    rolling_gap_s: float = 1.0
    """A cue that follows another within this time may show its words again."""
    least_distinct_share: float = 0.3
    """Telemetry is one wording with changing numbers: fewer of its lines than this differ."""
    late_s: float = 2.0
    """A cue that starts so long after the video's end is outside it, ..."""
    most_outside_share: float = 0.1
    """... and with more such lines than this, the subtitles are of another cut."""
    full_share: float = 0.7
    """Subtitles with less than this of the words of the fullest ones are passed over."""
    least_words_per_s: float = 1.3
    """Talk has 2 to 3 words a second. Subtitles with fewer than this may be only a part, ..."""
    more_words: float = 1.4
    """... and are so if this many times their words are heard."""
    least_sampled_foods: int = 2
    """Talk that names so many foods is the cook's, ..."""
    least_shared_foods: float = 0.34
    """... and a sample of it must share this much of them with the subtitles."""
    same_channel_correlation: float = 0.95
    """A channel so like one that was searched for a voice is not searched too."""
    apart_correlation: float = 0.1
    """Channels that are less alike are two microphones."""
    cancelled_share: float = 0.5
    """A mix with less of the level of its loudest channel has lost its sound, as out of phase."""
    clearer_channel: float = 1.2
    """A channel is heard in place of the mix if a voice is found in it so many times as long."""


SETTINGS = Settings()
