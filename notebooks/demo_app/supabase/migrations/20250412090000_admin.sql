create type public.app_role as enum ('admin', 'customer');

create table public.user_roles (
  user_id uuid not null references auth.users on delete cascade,
  role public.app_role not null,
  primary key (user_id, role)
);
alter table public.user_roles enable row level security;
create policy "Users can view their own roles" on public.user_roles for select using (auth.uid() = user_id);

create function public.has_role(wanted public.app_role)
returns boolean
language sql stable security definer set search_path = public
as $$
  select exists (select 1 from public.user_roles where user_id = auth.uid() and role = wanted);
$$;

create policy "Admins can add products" on public.products for insert with check (public.has_role('admin'));
create policy "Admins can change products" on public.products for update using (public.has_role('admin'));
