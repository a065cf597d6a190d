function mustBeA(x, types)
  % Fail unless the value is of a given class.
  if ~(any(isa(x, strrep(types, 'string', 'char'))))
    error('Invalid argument: mustBeA requires that the value is of a given class');
  end
end
