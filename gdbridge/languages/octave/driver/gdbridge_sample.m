function value = gdbridge_sample(value, points)
  % VALUE = gdbridge_sample (VALUE, POINTS)
  % Replace each function within VALUE by its values at POINTS. A further argument takes the points one further on.
  if iscell(value)
    value = cellfun(@(entry) gdbridge_sample(entry, points), value, 'UniformOutput', false);
  elseif isstruct(value) && ~isempty(value)
    value = cell2struct(gdbridge_sample(struct2cell(value), points), fieldnames(value), 1);
  elseif is_function_handle(value)
    failures = {};
    for count = argument_counts(value)
      [values, failures{end + 1}] = sampled(value, points, count);
      if isempty(failures{end}) || ~all(cellfun('isempty', values))
        failures = failures(end);
        break
      end
    end
    value = struct('gdbridge_samples', {{points, values, failures{1}}});
  end
end

function counts = argument_counts(f)
  % The numbers of arguments to try. A function with varargin, or a built-in one, does not say how many it takes.
  try
    counts = nargin(f);
  catch
    counts = -1;
  end
  if counts < 0
    counts = builtin('max', -counts - 1, 1):builtin('max', -counts - 1, 4);
  end
end

function [values, first_failure] = sampled(f, points, count)
  values = cell(size(points));
  first_failure = '';
  for k = 1:numel(points)
    given = num2cell(points(rem(k - 1 + (0:count - 1), numel(points)) + 1));
    try
      values{k} = f(given{:});
    catch failure
      if isempty(first_failure)
        first_failure = regexprep(failure.message(1:builtin('min', end, 400)), ' near line \d+, column \d+', '');
      end
    end
  end
end
