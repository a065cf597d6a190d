function gdbridge_write(fid, name, items, present)
  % gdbridge_write (FID, NAME, ITEMS, PRESENT)
  % Write one column in the format of wire.py. The items for which PRESENT is false are absent.
  [heads, data] = gdbridge_encode(items(:), present(:), 0, false);
  fwrite(fid, [numel(name), double(name), heads'], 'double');
  fwrite(fid, data, 'double');
end
