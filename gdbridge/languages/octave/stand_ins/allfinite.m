function found = allfinite(x)
  % Return whether every element is finite.
  found = all(isfinite(x(:)));
end
