function gdbridge_run(request_file)
  % gdbridge_run (REQUEST_FILE)
  % Call the staged code on every case of a request, and write the reply beside it.
  persistent home = pwd() shadows = true;
  mlock();  % outlives a `clear all` in the user's code
  request_file = char(request_file(:)');
  request = gdbridge_read(request_file);
  staged = regexp(request.staged{1}, '\S+', 'match');
  names = regexp(request.outputs{1}, '[^,]+', 'match');

  warning('off', 'all');
  format();
  generators = generator_states();
  if request.changed{1}
    shadows = ~isempty(request.path{1}) || shadows_octave(request.folder{1});
  end
  [outputs, failures, printed, kept, reached] = gdbridge_calls(request, numel(names), staged);
  if shadows  % a user's save.m or fwrite.m must not be called in place of Octave's
    gdbridge_enter(home, staged, true, '');
  end

  failed = ~cellfun('isempty', failures);
  for k = find(failed)'
    failures{k} = describe(failures{k});
  end
  fid = fopen([request_file, '.reply'], 'w');
  for j = 1:numel(names)
    gdbridge_write(fid, ['out.', names{j}], outputs(:, j), ~failed);
  end
  if request.keeps{1}
    write_kept(fid, kept);
  end
  if any(failed)
    gdbridge_write(fid, 'error', failures, failed);
  end
  has_flags = ~cellfun('isempty', reached);
  if any(has_flags)
    gdbridge_write(fid, 'reached', reached, has_flags);
  end
  has_printed = ~cellfun('isempty', printed);
  if any(has_printed)
    gdbridge_write(fid, 'printed', printed, has_printed);
  end
  gdbridge_write(fid, 'random', {double(request.draws{1} || any(generators ~= generator_states()))}, true);
  gdbridge_write(fid, 'id', request.id, true);
  fclose(fid);
end

function write_kept(fid, kept)
  % One column for each name under which any case kept a value.
  try
    table = [kept{:}];
  catch  % the cases kept unlike names
    write_unlike(fid, kept);
    return
  end
  for name = fieldnames(table)'
    gdbridge_write(fid, name{1}, {table.(name{1})}, true(size(kept)));
  end
end

function write_unlike(fid, kept)
  names = cellfun(@fieldnames, kept, 'UniformOutput', false);
  for name = unique(vertcat(names{:}), 'stable')(:)'
    values = cell(size(kept));
    present = cellfun(@isfield, kept, name);
    for k = find(present)'
      values{k} = kept{k}.(name{1});
    end
    gdbridge_write(fid, name{1}, values, present);
  end
end

function found = shadows_octave(folder)
  % Whether a function in FOLDER has the name of one of Octave's own.
  found = false;
  library = path()(3:end);  % less the current folder
  for file = readdir(folder)'
    if numel(file{1}) > 2 && strcmp(file{1}(end - 1:end), '.m')
      found = found || exist(file{1}(1:end - 2), 'builtin') || ~isempty(file_in_path(library, file{1}));
    end
  end
end

function states = generator_states()
  states = [rand('state'); randn('state'); double(typecast([rand('seed'); randn('seed')], 'uint32'))];
end

function text = describe(failure)
  % The frames, innermost first, as "file<tab>line" lines; then an empty line and the message.
  text = '';
  for frame = failure.stack(:)'
    text = [text, sprintf('%s\t%d\n', frame.file, frame.line)];
  end
  text = [text, "\n", failure.message];
end
