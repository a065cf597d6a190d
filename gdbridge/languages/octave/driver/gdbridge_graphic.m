classdef gdbridge_graphic
  % Stands for an array of graphics handles, or for a value that only a real figure has, such as automatic limits.
  %   H = gdbridge_graphic (COUNT)   a column of new handles
  %   H = gdbridge_graphic (NaN)     handles whose number is unknown
  %   X = gdbridge_graphic ()        an unknown value
  % A property that the code has set reads back, and any other is unknown. Arithmetic on an unknown value gives another,
  % which can be drawn. It never becomes a number, so it cannot pass for a result.
  properties
    items = {};
    is_handle = false;
    is_counted = false;
  end
  methods
    function h = gdbridge_graphic(count)
      h.is_handle = nargin > 0;
      h.is_counted = nargin > 0 && ~isnan(count);
      items = cell(1);
      if h.is_counted
        items = cell(count, 1);
      end
      for k = 1:numel(items)
        items{k} = gdbridge_properties();
      end
      h.items = items;
    end

    function varargout = subsref(h, index)
      if index(1).type(1) == '.'
        h = get(h, index(1).subs);
      elseif h.is_counted
        h.items = h.items(index(1).subs{:});
      end
      if numel(index) > 1
        h = subsref(h, index(2:end));
      end
      varargout = {h};
    end

    function h = subsasgn(h, index, value)
      if index(1).type(1) == '.'
        if numel(index) > 1
          value = subsasgn(get(h, index(1).subs), index(2:end), value);
        end
        set(h, index(1).subs, value);
      elseif numel(index) > 1
        subsasgn(subsref(h, index(1)), index(2:end), value);
      elseif h.is_counted && isa(value, 'gdbridge_graphic') && value.is_counted
        items = h.items;
        items(index.subs{:}) = value.items;
        h.items = items;
      elseif h.is_counted && isempty(value)
        items = h.items;
        items(index.subs{:}) = [];
        h.items = items;
      else
        h = gdbridge_graphic();
      end
    end

    function value = get(h, name, varargin)
      if nargin < 2 || ~isa(h, 'gdbridge_graphic') || ~ischar(name) || numel(h.items) ~= 1 || isempty(h.items{1})
        value = gdbridge_graphic();
        return
      end
      item = h.items{1};
      if ~isfield(item.values, lower(name))
        item.values.(lower(name)) = gdbridge_graphic();
      end
      value = item.values.(lower(name));
    end

    function set(h, varargin)
      if ~isa(h, 'gdbridge_graphic')
        return
      end
      for item = h.items(~cellfun('isempty', h.items))(:)'
        target = item{1};
        for k = find(cellfun('isclass', varargin(1:2:end - 1), 'char')) * 2
          target.values.(lower(varargin{k - 1})) = varargin{k};
        end
      end
    end

    function h = horzcat(varargin), h = cat(2, varargin{:}); end
    function h = vertcat(varargin), h = cat(1, varargin{:}); end
    function h = cat(dimension, varargin)
      h = gdbridge_graphic(0);
      items = {};
      for part = varargin
        each = part{1};
        if isa(each, 'gdbridge_graphic') && each.is_counted
          items = cat(dimension, items, each.items);
        elseif ~isempty(each)
          h = gdbridge_graphic();
          return
        end
      end
      h.items = items;
    end

    function varargout = size(h, varargin)
      [varargout{1:max(nargout, 1)}] = size(h.items, varargin{:});
      if ~h.is_counted
        varargout(:) = {gdbridge_graphic()};
      end
    end
    function count = length(h), count = max(size(h)); end
    function last = end(h, place, count), last = merge(count == 1, numel(h.items), size(h.items, place)); end
    function found = isempty(h), found = isempty(h.items); end
    function h = transpose(h), h.items = h.items.'; end
    function h = ctranspose(h), h.items = h.items.'; end
    function found = ishandle(h), found = ~cellfun('isempty', h.items); end
    function found = ishghandle(h), found = ishandle(h); end
    function found = isgraphics(h, varargin), found = ishandle(h); end
    function found = isvalid(h), found = ishandle(h); end
    function found = gdbridge_is_handle(h), found = h.is_handle; end

    function varargout = disp(h)
      varargout = {"<graphics>\n"}(1:nargout);
    end

    function found = logical(h)
      if ~h.is_counted
        gdbridge_graphic.refuse();
      end
      found = ishandle(h);
    end

    % These would let a made-up value decide what the code does.
    function x = eq(varargin), gdbridge_graphic.refuse(); end
    function x = ne(varargin), gdbridge_graphic.refuse(); end
    function x = lt(varargin), gdbridge_graphic.refuse(); end
    function x = le(varargin), gdbridge_graphic.refuse(); end
    function x = gt(varargin), gdbridge_graphic.refuse(); end
    function x = ge(varargin), gdbridge_graphic.refuse(); end
    function x = not(varargin), gdbridge_graphic.refuse(); end
    function x = double(varargin), gdbridge_graphic.refuse(); end

    % These have no effect outside the figure.
    function delete(varargin), end
    function open(varargin), end
    function reset(varargin), end
    function imwrite(varargin), end
    function fprintf(varargin), end
    function printf(varargin), end

    % These give another unknown value.
    function x = plus(varargin), x = gdbridge_graphic(); end
    function x = minus(varargin), x = gdbridge_graphic(); end
    function x = uminus(varargin), x = gdbridge_graphic(); end
    function x = times(varargin), x = gdbridge_graphic(); end
    function x = mtimes(varargin), x = gdbridge_graphic(); end
    function x = rdivide(varargin), x = gdbridge_graphic(); end
    function x = mrdivide(varargin), x = gdbridge_graphic(); end
    function x = power(varargin), x = gdbridge_graphic(); end
    function x = mpower(varargin), x = gdbridge_graphic(); end
    function x = colon(varargin), x = gdbridge_graphic(); end
    function x = abs(varargin), x = gdbridge_graphic(); end
    function x = sqrt(varargin), x = gdbridge_graphic(); end
    function x = exp(varargin), x = gdbridge_graphic(); end
    function x = log(varargin), x = gdbridge_graphic(); end
    function x = log10(varargin), x = gdbridge_graphic(); end
    function x = sin(varargin), x = gdbridge_graphic(); end
    function x = cos(varargin), x = gdbridge_graphic(); end
    function x = floor(varargin), x = gdbridge_graphic(); end
    function x = ceil(varargin), x = gdbridge_graphic(); end
    function x = round(varargin), x = gdbridge_graphic(); end
    function x = min(varargin), x = gdbridge_graphic(); end
    function x = max(varargin), x = gdbridge_graphic(); end
    function x = sum(varargin), x = gdbridge_graphic(); end
    function x = prod(varargin), x = gdbridge_graphic(); end
    function x = mean(varargin), x = gdbridge_graphic(); end
    function x = diff(varargin), x = gdbridge_graphic(); end
    function x = linspace(varargin), x = gdbridge_graphic(); end
    function x = logspace(varargin), x = gdbridge_graphic(); end
    function x = polyval(varargin), x = gdbridge_graphic(); end
    function x = flip(varargin), x = gdbridge_graphic(); end
    function x = fliplr(varargin), x = gdbridge_graphic(); end
    function x = flipud(varargin), x = gdbridge_graphic(); end
    function x = repmat(varargin), x = gdbridge_graphic(); end
    function x = num2str(varargin), x = gdbridge_graphic(); end
    function x = sprintf(varargin), x = gdbridge_graphic(); end
    function x = frame2im(varargin), x = gdbridge_graphic(); end
    function [x, y] = meshgrid(varargin), x = y = gdbridge_graphic(); end
    function [x, y] = rgb2ind(varargin), x = y = gdbridge_graphic(); end
  end

  methods (Static)
    function refuse()
      error('the code needs the value of a gdbridge_graphic');
    end
  end
end
