function gdbridge_calculate()
  % gdbridge_calculate ()
  % Run each piece of code on standard input, and print the value that it gives to `value` as a list of wire.py.
  % The code comes after twelve digits that give its length. It may keep functions in the cell array `handles`.
  warning('off', 'all');
  crash_dumps_octave_core(false);
  handles = {};
  file = fullfile(pwd(), 'value');  % for a long list
  while ~isempty(digits = fread(stdin, [1, 12], '*char'))
    try
      eval(fread(stdin, [1, str2double(digits)], '*char'));
      if numel(value) > 5e7 && ~issparse(value)
        error('it has more than 50,000,000 elements');
      elseif isreal(value) && isa(value, 'double') && ismatrix(value) && ~issparse(value)  % the usual, at once
        numbers = [1; 1; size(value)'; value(:)];
      else
        [heads, data] = gdbridge_encode({value}, true, 0, true);
        numbers = [heads; data(:)];
      end
      if numel(numbers) < 200
        fputs(stdout, ["\ngdbridge value", sprintf(' %.17g', numbers), "\n"]);
      else
        fid = fopen(file, 'w');
        fwrite(fid, numbers, 'double');
        fclose(fid);
        fputs(stdout, "\ngdbridge file\n");
      end
    catch failure
      fputs(stdout, ["\ngdbridge error ", strrep(failure.message, "\n", ' '), "\n"]);
    end
    fflush(stdout);
  end
end
