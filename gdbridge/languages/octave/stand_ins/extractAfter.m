function text = extractAfter(text, mark)
  % Return what stands after a position, or after the first occurrence of a pattern.
  if ischar(mark)
    mark = [strfind(text, mark), numel(text)](1) + numel(mark) - 1;
  end
  text = text(mark + 1:end);
end
