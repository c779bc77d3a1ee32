"""Making a set harder to pass without reading it: the blind filter, ten options and vision."""
