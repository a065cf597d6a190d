function [values, places] = maxk(x, count, dimension = find([size(x) ~= 1, true], 1))
  % Return the largest elements in order, and their places.
  [values, places] = gdbridge_first_sorted(x, count, dimension, 'descend');
end
