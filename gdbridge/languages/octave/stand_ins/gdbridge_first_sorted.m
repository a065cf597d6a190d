function [values, places] = gdbridge_first_sorted(x, count, dimension, direction)
  % Return the first elements along a dimension once it is sorted with NaN last, and their places.
  keys = x;
  if iscomplex(x)
    keys = abs(x);
  end
  [~, places] = sort(double(keys) * merge(strcmp(direction, 'ascend'), 1, -1), dimension);
  index = cell(1, max(ndims(x), dimension));
  [index{:}] = ind2sub(size(x), reshape(1:numel(x), size(x)));
  index{dimension} = places;
  values = x(sub2ind(size(x), index{:}));
  index(:) = {':'};
  index{dimension} = 1:min(count, size(x, dimension));
  values = values(index{:});
  places = places(index{:});
end
