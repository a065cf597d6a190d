function count = height(x)
  % Return the number of rows.
  count = size(x, 1);
end
