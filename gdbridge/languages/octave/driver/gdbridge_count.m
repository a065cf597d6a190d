function count = gdbridge_count(value)
  % COUNT = gdbridge_count (VALUE)
  % Return numel (VALUE), by way of size, which is right for a gdbridge_graphic too.
  count = prod(size(value));
end
