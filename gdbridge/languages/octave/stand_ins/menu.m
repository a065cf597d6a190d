function choice = menu(title, varargin)
  % Return the next --answer as the number of a choice, in place of a person's click.
  count = numel([{}, varargin{:}]);
  choice = input(title);
  if ~(isnumeric(choice) && isscalar(choice) && any(choice == 1:count))
    error('menu: the --answer for "%s" must be a number from 1 to %d', title, count);
  end
end
