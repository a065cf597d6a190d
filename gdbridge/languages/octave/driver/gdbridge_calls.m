function [outputs, failures, printed, kept, reached] = gdbridge_calls(request, output_count, staged)
  % [OUTPUTS, FAILURES, PRINTED, KEPT, REACHED] = gdbridge_calls (REQUEST, OUTPUT_COUNT, STAGED)
  % Call the entry on each case. Every result has a row a case, empty where there is nothing.
  count = request.count{1};
  entry = request.entry{1};
  arguments_ = prefixed(request, 'in.', count);
  [outer, outer_names] = prefixed(request, 'outer.', count);
  outputs = cell(count, output_count);
  failures = printed = kept = reached = cell(count, 1);

  % An evalc costs as much as a short case, so one serves many, with a mark printed after each.
  mark = ["\001", request.id{1}(1:8), "\002"];
  body = 'feval(entry, arguments_{k, :});';
  if output_count
    body = ['[outputs{k, :}] = ', body];
  end
  if isfield(request, 'points')
    body = [body, ' outputs(k, :) = gdbridge_sample(outputs(k, :), request.points{k});'];
  end
  if isfield(request, 'calls')
    body = ['gdbridge_watch(''start'', request.calls{1}, request.call_limits{1}); ', body, ' gdbridge_watch(''finish'');'];
  end
  body = ['try, ', body, ' catch failure, failures{k} = failure; end; puts(mark);'];
  if isfield(request, 'records')
    body = ['gdbridge_record(''start'', request.records{1}); ', body, ...
            ' gdbridge_case(''keep'', ''records'', gdbridge_record(''finish'', []));'];
  end
  if request.draws{1} == 2
    body = ['gdbridge_random(''start''); ', body, ' gdbridge_case(''keep'', ''draws'', gdbridge_random(''finish''));'];
  end
  if request.draws{1}
    body = ['gdbridge_seed(request.seed{1}); ', body, ' gdbridge_case(''keep'', ''ranges'', gdbridge_ranges());'];
  end
  if request.isolate{1}
    body = ['isolate(request, staged, outer(k, :), outer_names); ', body];
  end
  if request.prints{1}
    body = [body, ' gdbridge_case(''keep'', ''prints'', gdbridge_print(0, ''finish''));'];
  end
  if request.branches{1}
    body = [body, ' reached{k} = flags();'];
  end
  if request.keeps{1}
    body = [body, ' kept{k} = gdbridge_case(''finish'');'];
  end

  gdbridge_enter(request.folder{1}, staged, request.changed{1}, request.path{1});
  done = 0;
  stride = 1;
  while done < count
    cases = done + 1:builtin('min', count, done + stride);
    text = evalc(['for k = cases, ', body, ' end']);
    if numel(text) > numel(cases) * numel(mark)
      printed(cases) = pieces(text, mark, numel(cases), request.printed_limit{1});
    end
    done = cases(end);
    % evalc holds all that is printed in memory. builtin, since students write their own min.m.
    stride = ceil(numel(cases) * builtin('min', 16, 1e5 / numel(text)));
  end
end

function names = flags()
  % Return the flags that branches have set since the last call, as one text.
  names = builtin('who', 'global', 'gdbridge_at_*');
  names = [names{:}];
  builtin('clear', '-global', 'gdbridge_at_*');
end

function parts = pieces(text, mark, count, limit)
  stops = strfind(text, mark) - 1;
  starts = [1, stops + numel(mark) + 1];
  parts = cell(count, 1);
  for k = 1:builtin('min', count, numel(stops))
    parts{k} = text(starts(k):builtin('min', stops(k), starts(k) + limit - 1));
  end
end

function isolate(request, staged, outer, outer_names)
  % Leave nothing of the last case for this one to find.
  gdbridge_enter(request.folder{1}, staged, true, request.path{1});
  gdbridge_case('start', cell2struct(outer, outer_names, 2), request.answers);
  if ~request.script{1}
    set_globals(outer_names, outer);
  end
end

function set_globals(gdbridge_names, gdbridge_values)
  for gdbridge_k = 1:numel(gdbridge_names)
    eval(sprintf('global %s; %s = gdbridge_values{gdbridge_k};', gdbridge_names{[gdbridge_k, gdbridge_k]}));
  end
end

function [table, names] = prefixed(request, prefix, count)
  % The columns whose names start with PREFIX, side by side.
  names = fieldnames(request);
  names = names(strncmp(names, prefix, numel(prefix)))';
  table = cell(count, numel(names));
  for j = 1:numel(names)
    table(:, j) = request.(names{j});
    names{j} = names{j}(numel(prefix) + 1:end);
  end
end
