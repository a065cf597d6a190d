function copy = gdbridge_folder(name)
  % COPY = gdbridge_folder (NAME)
  % Return the full path of a folder's copy in the mirror that layout.py makes, or '' if there is no such folder.
  [root, searched, wanted] = gdbridge_layout();
  name = tilde_expand(regexprep(name, '\\', '/'));
  copy = plain(make_absolute_filename(name));
  if is_absolute_filename(name) && ~strncmp(copy, root, numel(root))
    copy = plain([root, filesep(), regexprep(copy, '(?<=^\w):', '')]);
  end
  if isempty(name) || ~strncmp(copy, root, numel(root))
    copy = '';
  elseif ~any(strcmp(copy, searched))
    original = [copy(numel(root) + 1:end), filesep()];
    if ispc()
      original = regexprep(original, '^\\(\w)\\', '$1:\\');
    end
    [entries, failed] = readdir(original);
    for entry = entries(:)'
      if any(strcmp(entry{1}, wanted))
        error(['the folder %s holds %s, which was not found before the run because the folder''s name is computed.', ...
               ' Write that name out in the call'], name, entry{1});
      end
    end
    if ~failed
      [~] = mkdir(copy);
    elseif ~isfolder(copy)
      copy = '';
    end
  end
end

function folder = plain(folder)
  % A full path without any . or .. in it, and with single separators.
  kept = {};
  for part = regexp(folder, '[^\\/]+', 'match')
    if strcmp(part{1}, '..')
      kept = kept(1:end - 1);
    elseif ~strcmp(part{1}, '.')
      kept{end + 1} = [filesep(), part{1}];
    end
  end
  folder = ['', kept{:}](1 + ispc():end);
end
