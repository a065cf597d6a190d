function old = addpath(varargin)
  % Let load and fopen find the copies of the data in these folders. Their code is staged already.
  if nargout
    old = path();
  end
  for folder = ostrsplit(strjoin(varargin(cellfun('isclass', varargin, 'char')), pathsep()), pathsep(), true)
    if ~is_absolute_filename(folder{1}) && isfolder(folder{1}) && ~isempty(regexp(folder{1}, '\w', 'once'))
      builtin('addpath', make_absolute_filename(folder{1}), '-end');
    end
  end
end
