function found = anynan(x)
  % Return whether any element is NaN.
  found = any(isnan(x(:)));
end
