function text = gdbridge_string(text)
  % TEXT = gdbridge_string (TEXT)
  % Return a cell array of one string as a row of characters, which Octave's functions take. Any other value is kept.
  if iscell(text) && isscalar(text)
    text = text{1};
  end
end
