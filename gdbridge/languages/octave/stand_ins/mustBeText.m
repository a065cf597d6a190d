function mustBeText(x)
  % Fail unless the value is text.
  if ~(ischar(x) || iscellstr(x))
    error('Invalid argument: mustBeText requires that the value is text');
  end
end
