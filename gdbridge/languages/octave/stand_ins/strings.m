function texts = strings(varargin)
  % Return an array of the given size, of empty strings.
  texts = repmat({''}, size(zeros(varargin{:})));
  if ~nargin
    texts = '';
  end
end
