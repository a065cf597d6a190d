function texts = gdbridge_strings(texts)
  % TEXTS = gdbridge_strings (TEXTS)
  % Return a string, or a number or array that stands for strings, as a cell array of them.
  if ~iscellstr(texts)
    texts = gdbridge_join(texts);
  end
  if ischar(texts)
    texts = {texts};
  end
end
