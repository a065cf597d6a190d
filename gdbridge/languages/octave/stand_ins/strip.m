function text = strip(text, varargin)
  % Remove white space, or a given character, from both ends of each string, or from the 'left' or 'right'.
  if ~nargin
    gdbridge_unset('strip');
  end
  character = [regexptranslate('escape', varargin(cellfun('numel', varargin) == 1)), {'\s'}]{1};
  ends = {['^', character, '+'], [character, '+$']};
  text = regexprep(text, ends(~[any(strcmp(varargin, 'right')), any(strcmp(varargin, 'left'))]), '');
end
