function count = height(x)
  % Return the number of rows.
  if ~nargin
    gdbridge_unset('height');
  end
  count = size(x, 1);
end
