function x = lsqminnorm(A, b, varargin)
  % Return the least-squares solution of smallest norm.
  x = pinv(full(A), varargin{:}) * b;
end
