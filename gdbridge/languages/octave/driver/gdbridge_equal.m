function same = gdbridge_equal(a, b)
  % SAME = gdbridge_equal (A, B)
  % Return A == B for MATLAB's strings, which are compared whole.
  if (ischar(a) || iscell(a)) && (ischar(b) || iscell(b))
    same = strcmp(a, b);
  else
    same = a == b;
  end
end
