function found = contains(texts, patterns, ~, ignores_case)
  % Return whether each string holds any of the patterns.
  if ~nargin
    gdbridge_unset('contains');
  end
  texts = gdbridge_strings(texts);
  patterns = gdbridge_strings(patterns);
  if nargin > 3 && ignores_case
    texts = lower(texts);
    patterns = lower(patterns);
  end
  found = false(size(texts));
  for pattern = patterns(:)'
    found |= isempty(pattern{1}) | ~cellfun('isempty', strfind(texts, pattern{1}));
  end
end
