function times = count(texts, patterns)
  % Return how often the patterns occur in each string.
  if ~nargin
    gdbridge_unset('count');
  end
  times = 0;
  for pattern = gdbridge_strings(patterns)(:)'
    times += cellfun('numel', strfind(gdbridge_strings(texts), pattern{1}, 'overlaps', false));
  end
end
