"""The language of requests: what a message asks for, in the terms of a catalogue."""
