function wanted = gdbridge_watch(number, given, outer)
  % Save a sample of the calls that a driver makes, each in a file of its own. execute.py explains the limits.
  %   gdbridge_watch ('start', FOLDER, LIMITS)
  %   WANTED = gdbridge_watch (NUMBER)         count a call of this function; are its arguments of interest?
  %   gdbridge_watch (NUMBER, GIVEN, OUTER)    its arguments, and the names of its globals
  %   gdbridge_watch ('next')                  a statement of the driver starts
  %   gdbridge_watch ('failed', ERROR)         it has failed
  %   gdbridge_watch ('finish')                raise the first such error
  persistent folder limits counts recent due kinds numbers failure since;
  if ischar(number)
    mlock();  % outlives a `clear all` in the user's code
    if strcmp(number, 'start')
      folder = given;
      limits = outer;
      counts = recent = due = numbers = [];
      kinds = {};
      failure = [];
      since = time();
    elseif strcmp(number, 'next')
      since = time();
      recent(:) = 0;
    elseif strcmp(number, 'failed') && isempty(failure)
      failure = struct('message', given.message, 'identifier', 'gdbridge:driver', 'stack', given.stack);
    elseif strcmp(number, 'finish') && ~isempty(failure)
      rethrow(failure);
    end
  elseif nargin == 1
    if number > numel(counts)
      counts(number) = recent(number) = due(number) = numbers(number) = 0;
      kinds{number} = {};
    end
    if time() - since > limits(5)
      error('this statement took over %.3g s, and was passed over', limits(5));
    end
    counts(number) += 1;
    recent(number) += 1;
    wanted = recent(number) <= limits(3) || counts(number) >= due(number);
  else
    plain = cellfun('isclass', given, 'double') & cellfun('prodofsize', given) == 1;
    words = cellfun('isclass', given, 'char') & cellfun('size', given, 1) == 1;
    kind = sprintf('%d ', cellfun('size', given, 1), cellfun('size', given, 2), sign([given{plain}]), given{words});
    is_due = counts(number) <= limits(2) || recent(number) == 1 || counts(number) >= due(number);
    if (is_due || ~any(strcmp(kind, kinds{number}))) && numel(kinds{number}) < limits(4) && numbers(number) < 2 * limits(1)
      kinds{number}{end + 1} = kind;
      due(number) = merge(is_due, 1.5 * counts(number), due(number));
      numbers(number) += save_call(sprintf('%s/%d.%d', folder, number - 1, counts(number)), given, outer, limits(1));
    end
  end
end

function count = save_call(file, given, outer, limit)
  shared = struct();
  for name = outer
    shared.(name{1}) = global_value(name{1});
  end
  call = [];
  if sizeof(given) <= 8 * limit
    given = cellfun(@(value) described(value, 0, false), given, 'UniformOutput', false);
    call = struct('given', {given}, 'named', described(shared, 0, false));
  end
  [heads, data] = gdbridge_encode({call}, true, 0, true);
  fid = fopen(file, 'w');
  count = fwrite(fid, [heads; data(:)], 'double');
  fclose(fid);
end

function gdbridge_value = global_value(gdbridge_name)
  eval(sprintf('global %s; gdbridge_value = %s;', gdbridge_name, gdbridge_name));
end

function value = described(value, depth, in_frame)
  % The value with a struct in place of each function in it: its text, and the variables that it has captured.
  if isa(value, 'inline')
    value = str2func(['@(', strjoin(argnames(value)', ', '), ') ', formula(value)]);
  end
  if depth > 12
    return
  elseif iscell(value)
    value = cellfun(@(entry) described(entry, depth + 1, in_frame), value, 'UniformOutput', false);
  elseif isstruct(value) && numfields(value)
    value = cell2struct(described(struct2cell(value), depth, in_frame), fieldnames(value), 1);
  elseif is_function_handle(value)
    facts = functions(value);
    captured = struct();
    if isfield(facts, 'workspace')
      for k = numel(facts.workspace):-1:1
        % The frame that nested functions share may hold this very handle, so frames are not followed further.
        is_frame = k > 1 || strcmp(facts.type, 'nested');
        for [entry, name] = facts.workspace{k}
          if ~(is_frame && in_frame && (is_function_handle(entry) || iscell(entry) || isstruct(entry)))
            captured.(name) = described(entry, depth + 1, in_frame || is_frame);
          end
        end
      end
    end
    value = struct('gdbridge_function', func2str(value), 'captured', captured);
  end
end
