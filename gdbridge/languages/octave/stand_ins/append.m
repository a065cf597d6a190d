function text = append(varargin)
  % Join strings end to end, and keep their spaces.
  text = gdbridge_join(varargin{:});
end
