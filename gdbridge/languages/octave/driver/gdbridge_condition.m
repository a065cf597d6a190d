function value = gdbridge_condition(value)
  % VALUE = gdbridge_condition (VALUE)
  % Return a value for `if`, which would take any object for false. A handle is true, and an unknown value fails.
  if isa(value, 'gdbridge_graphic')
    value = logical(value);
  end
end
