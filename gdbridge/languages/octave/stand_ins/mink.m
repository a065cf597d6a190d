function [values, places] = mink(x, count, dimension = find([size(x) ~= 1, true], 1))
  % Return the smallest elements in order, and their places.
  [values, places] = gdbridge_first_sorted(x, count, dimension, 'ascend');
end
