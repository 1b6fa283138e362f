function label = asText(item)
%ASTEXT A cell's content as text, so that 1 and '1' are one value.
    if ischar(item)
        label = item;
    else
        label = sprintf('%.15g', item);
    end
end
