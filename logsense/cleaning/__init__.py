"""Raw lines to the text that the tool printed."""
