function count = width(x)
  % Return the number of columns.
  count = size(x, 2);
end
