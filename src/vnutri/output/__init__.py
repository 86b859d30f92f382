"""Terminal text, the HTML report and exports."""
