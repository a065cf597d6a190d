function value = gdbridge_argument(value, name, shape, type)
  % VALUE = gdbridge_argument (VALUE, NAME, SHAPE, TYPE)
  % Return an argument in the class and size that its `arguments` block declares. NaN in SHAPE is any length.
  switch type
    case 'string'
      value = gdbridge_join(value);
      if ischar(value)  % one string, whatever its length
        return
      end
    case {'double', 'single', 'logical', 'char', 'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'uint64'}
      value = feval(type, value);
    case {'cell', 'struct', 'function_handle'}
      if ~isa(value, type)
        error('Invalid argument %s: it must be a %s, not a %s', name, type, class(value));
      end
  end
  if isempty(shape) || fits(value, shape)
    return
  end
  lengths = shape;
  lengths(isnan(shape)) = ~isempty(value);
  if isscalar(value) && ~is_function_handle(value)
    value = repmat(value, lengths);
  elseif isvector(value) && fits(value.', shape)
    value = value.';
  elseif isempty(value) && any(isnan(shape))
    value = reshape(value, lengths);
  else
    wanted = strrep(sprintf(',%d', shape)(2:end), 'NaN', ':');
    error('Invalid argument %s: its size must be (%s), not %s', name, wanted, mat2str(size(value)));
  end
end

function found = fits(value, shape)
  found = ndims(value) <= numel(shape) && all(size(value, 1:numel(shape)) == shape | isnan(shape));
end
