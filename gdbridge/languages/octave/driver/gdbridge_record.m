function given = gdbridge_record(mark, value)
  % Logs what each statement computes.
  %   gdbridge_record ('start', LIMITS)       on the values logged, the numbers in one value, and the numbers in all
  %   VALUE = gdbridge_record (MARK, VALUE)
  %   LOG = gdbridge_record ('finish', [])    the marks, and a cell array of the values
  persistent marks = [] values = {} count = 0 limits = [];
  mlock();  % outlives a `clear all` in the user's code
  if ischar(mark)
    given = {marks(1:count), values(1:count)};
    count = 0;
    if ~isempty(limits = value)
      marks = zeros(1, limits(1));
      values = cell(1, limits(1));
    end
    return
  elseif count == limits(1) || limits(3) < 0
    error('enough is recorded');
  elseif nargout
    given = value;
  end
  if ~(isa(value, 'double') && ismatrix(value)) || issparse(value)
    value = numbers_in(value, limits(2), 0);
  end
  marks(++count) = mark;
  if numel(value) <= limits(2)
    values{count} = value;
    limits(3) -= numel(value);
  end
end

function numbers = numbers_in(value, limit, depth)
  % Return a value as a matrix. Of a struct or a cell array, that is the numbers of its entries in a column.
  numbers = [];
  if (isnumeric(value) || islogical(value)) && numel(value) <= limit
    numbers = full(double(merge(ismatrix(value), value, value(:))));
  elseif isstruct(value)
    numbers = numbers_in(struct2cell(value), limit, depth);
  elseif iscell(value) && depth < 3 && numel(value) <= 1000
    for k = 1:numel(value)
      numbers = [numbers; numbers_in(value{k}, limit, depth + 1)(:)];
    end
  end
end
