function found = matches(texts, patterns, ~, ignores_case)
  % Return whether each string is one of the patterns.
  if ~nargin
    gdbridge_unset('matches');
  end
  same = merge(nargin > 3 && ignores_case, @strcmpi, @strcmp);
  found = cellfun(@(text) any(same(text, patterns)(:)), gdbridge_strings(texts));
end
