function value = gdbridge_sample(value, points)
  % VALUE = gdbridge_sample (VALUE, POINTS)
  % Replace each function within VALUE by its values at POINTS. A further argument takes the points one further on.
  if iscell(value)
    value = cellfun(@(entry) gdbridge_sample(entry, points), value, 'UniformOutput', false);
  elseif isstruct(value) && ~isempty(value)
    value = cell2struct(gdbridge_sample(struct2cell(value), points), fieldnames(value), 1);
  elseif is_function_handle(value)
    try
      count = builtin('max', nargin(value), nargin(value) < 0);
    catch  % a built-in function does not say
      count = 1;
    end
    values = cell(size(points));
    for k = 1:numel(points)
      given = num2cell(points(rem(k - 1 + (0:count - 1), numel(points)) + 1));
      try
        values{k} = value(given{:});
      end
    end
    value = struct('gdbridge_samples', {{points, values}});
  end
end
