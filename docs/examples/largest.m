function [top, p] = largest(v)
  [top, p] = max(v);
end
