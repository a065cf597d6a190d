function count = strlength(texts)
  % Return the number of characters in each string.
  count = cellfun(@(text) nnz(text < 128 | text > 191), gdbridge_strings(texts));
end
