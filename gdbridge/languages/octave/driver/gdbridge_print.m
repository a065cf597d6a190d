function text = gdbridge_print(site, action, varargin)
  % Stands in for the calls that print, format or plot, and logs the values that they are given.
  %   gdbridge_print (SITE, @fprintf, ...)          also printf, puts, fputs, disp, display and fdisp
  %   TEXT = gdbridge_print (SITE, @sprintf, ...)   also num2str, mat2str and int2str
  %   gdbridge_print (SITE, 'show', NAME, VALUE)    a statement with no semicolon
  %   TEXT = gdbridge_print (SITE, @gdbridge_join, ...)   also string and compose
  %   H = gdbridge_print (SITE, {@plot}, ...)       any call that draws data
  %   LOG = gdbridge_print (0, 'finish')
  % An entry of the log is a cell row: the site, the number of items after these two, the text, the template in the
  % style of printf, and the values. Nothing reaches standard output, so whatever does was printed in another way.
  persistent entries = cell(1, 64) count = 0;
  mlock();  % outlives a `clear all` in the user's code
  if ischar(action)
    name = action;
  elseif iscell(action)
    name = 'plot';
  else
    name = func2str(action);
  end
  switch name
    case {'fprintf', 'printf', 'fputs', 'puts', 'fdisp'}
      if name(1) == 'f' && nargin > 3 && isnumeric(varargin{1})
        if varargin{1} > 2  % a file
          action(varargin{:});
        end
        if varargin{1} ~= 1
          return
        end
        varargin(1) = [];
      end
      if name(end) == 'f'
        entry = [{sprintf(varargin{:})}, varargin];
      elseif name(end) == 's'
        entry = [varargin(1), {'%s'}, varargin];
      else
        entry = [{shown(varargin{:}), "%s\n"}, varargin];
      end
    case {'disp', 'display'}
      entry = [{shown(varargin{:}), "%s\n"}, varargin];
    case 'sprintf'
      text = sprintf(varargin{:});
      entry = [{text}, varargin];
    case {'gdbridge_join', 'string', 'compose'}
      [text, parts] = action(varargin{:});
      if size(parts, 1) ~= 1  % each string of an array is logged by itself
        for k = 1:size(parts, 1)
          [~] = gdbridge_print(site, action, parts{k, :});
        end
        return
      end
      entry = [{text}, {repmat('%s', 1, numel(parts))}(name(1) ~= 'c'), parts];
    case 'show'
      if isa(varargin{2}, 'gdbridge_graphic') && gdbridge_is_handle(varargin{2})
        return
      end
      entry = {[varargin{1}, ' = ', shown(varargin{2})], "%s\n", varargin{2}};
    case 'plot'
      entry = [{'', ''}, varargin];
      if nargout
        text = action{1}(varargin{:});
      else
        action{1}(varargin{:});
      end
    case 'finish'
      text = [{}, entries{1:count}];
      entries = cell(1, 64);
      count = 0;
      return
    otherwise
      text = action(varargin{:});
      entry = {text, '%s', varargin{1}};
  end
  if ++count > numel(entries)
    if count > 2^20
      error('the code prints or formats more than the limit of %d times', 2^20);
    end
    entries{2 * count - 2} = [];
  end
  entries{count} = [{site, numel(entry)}, entry];
end

function text = shown(value)
  % What disp prints. A large matrix is slow to lay out, and the report would cut it short.
  if isnumeric(value) && numel(value) > 1e4
    text = sprintf('[%d numbers]\n', numel(value));
  else
    text = disp(value);
  end
end
