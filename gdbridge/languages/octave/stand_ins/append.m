function text = append(varargin)
  % Join strings end to end, and keep their spaces.
  if ~nargin
    gdbridge_unset('append');
  end
  text = gdbridge_join(varargin{:});
end
