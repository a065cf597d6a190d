"""Reading, staging and running Octave code."""
