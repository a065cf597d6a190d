function values = gdbridge_passes_of(mark, values)
  % VALUES = gdbridge_passes_of (MARK, VALUES)
  % Log how many passes a `for` loop will make over VALUES.
  gdbridge_record(mark, size(values, 2));
end
