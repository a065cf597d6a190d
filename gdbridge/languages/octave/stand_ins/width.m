function count = width(x)
  % Return the number of columns.
  if ~nargin
    gdbridge_unset('width');
  end
  count = size(x, 2);
end
