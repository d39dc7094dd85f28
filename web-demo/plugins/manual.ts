import type { Plugin } from 'vite';

/** Serves public/manual/index.html at `/manual/`. The dev server has no directory indexes for public files. */
export function createManualPlugin(): Plugin {
  return {
    name: 'manual-index',
    configureServer({ middlewares }) {
      middlewares.use((request, response, next) => {
        if (request.url === '/manual') return response.writeHead(301, { Location: '/manual/' }).end();
        request.url = request.url?.replace(/^\/manual\/(?=\?|$)/, '/manual/index.html');
        next();
      });
    },
  };
}
