function text = extractBefore(text, mark)
  % Return what stands before a position, or before the first occurrence of a pattern.
  if ischar(mark)
    mark = [strfind(text, mark), 1](1);
  end
  text = text(1:mark - 1);
end
