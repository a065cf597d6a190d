function array = gdbridge_handles(array)
  % ARRAY = gdbridge_handles (ARRAY)
  % Return an array of numbers as one of handles, so that a handle can be stored in it. Any other value is kept.
  if isnumeric(array) && any(array(:))  % its numbers are lost among the handles
    array = gdbridge_graphic();
  elseif isnumeric(array) || (isstruct(array) && isfield(array, 'cdata'))
    shape = size(array);
    array = gdbridge_graphic(prod(shape));
    array = array(reshape(1:prod(shape), shape));
  end
end
